metrics:
    - stressor: cpu
      bogo-ops: 1248
      bogo-ops-per-second-usr-sys-time: 1252.051639
      bogo-ops-per-second-real-time: 1247.066403
      wall-clock-time: 1.000749
      user-time: 0.996764
      system-time: 0.000000
      cpu-usage-per-instance: 99.601835
      max-rss: 6368

    - stressor: vm
      bogo-ops: 49360
      bogo-ops-per-second-usr-sys-time: 55465.535182
      bogo-ops-per-second-real-time: 54765.153453
      wall-clock-time: 0.901303
      user-time: 0.638366
      system-time: 0.251556
      cpu-usage-per-instance: 98.737267
      max-rss: 6856

...
