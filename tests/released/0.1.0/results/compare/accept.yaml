# Keep the changes that you have reviewed, give each a reason, and name the file with --accept.
accept:
- change: incident_exposed
  scenario: arms
  arm: fault
  metric: size
  from_jdk: "17.0.15"
  to_jdk: "17"
  reason: ""
- change: metric_worse
  scenario: arms
  arm: fault
  metric: size
  up_to: "300%"
  from_jdk: "17.0.15"
  to_jdk: "17"
  reason: ""
