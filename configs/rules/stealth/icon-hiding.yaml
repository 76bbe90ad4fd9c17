id: stealth/icon-hiding
title: Hides its own icon
summary: >-
  The app disables its launcher activity with no action by the user, so it keeps running but is hard
  to find and remove.
severity: suspicious
behaviour: Tricky Behavior
category: trojan
attack: [T1628.001]
benign_uses: Plug-ins and system add-ons that need no icon after set-up.
match:
  all:
    - any:
        - uses:
            capability: component.toggle
            arguments:
              - {position: 0, launcher: true}
              - {position: 1, equals: [2, 3]}  # COMPONENT_ENABLED_STATE_DISABLED, _USER
        - all:
            - uses: {capability: component.toggle, arguments: {position: 1, equals: [2, 3]}}
            - any:
                - uses: {capability: component.self}
                  where: {launcher: true}
                - uses: {capability: component.launch}
                # The name is computed, in code that the launcher runs.
                - all:
                    - uses: {capability: component.name}
                      where: {launcher: true, library: false}
                    - not: {uses: {capability: component.name, arguments: {position: 1}}}
          same: class
      where: {user_action: false}
    # An icon picker turns one launcher entry off and another on.
    - not:
        all:
          - component: {launcher: true}
            at_least: 2
          - uses: {capability: component.toggle, arguments: {position: 1, equals: 1}}
          - any:
              - uses: {capability: component.toggle, arguments: [{position: 0, launcher: true}, {position: 1, equals: 1}]}
              - not:
                  uses:
                    capability: component.toggle
                    arguments: [{position: 0, launcher: false, matches: '^[^…]+$'}, {position: 1, equals: 1}]
tests: {matches: [sms_thief, trail-in-batches], near_misses: [sms_reader, icon_picker]}
