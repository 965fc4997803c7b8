accept:
  - change: incident_exposed
    scenario: arms
    arm: fault
    from_jdk: ">=8"
    reason: The larger size is the point.
  - change: metric_worse
    scenario: arms
    metric: size
    up_to: 400%
    reason: The cache is meant to be larger.
