id: capability/keyboard
title: Is a keyboard
summary: Once the user selects it, it sees all that is typed with it.
severity: info
benign_uses: Keyboards and test helpers.
match:
  all:
    - component: {permission: android.permission.BIND_INPUT_METHOD}
    - uses: {capability: keyboard.input}
tests: {matches: [capable], near_misses: [dead_code]}
