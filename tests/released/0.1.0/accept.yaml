accept:
  - change: metric_worse
    scenario: arms
    metric: size
    up_to: 400%
    reason: The cache is meant to be larger.
