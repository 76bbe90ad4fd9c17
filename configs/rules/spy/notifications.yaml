id: spy/notifications
title: Sends other apps' notifications off the device
summary: Notifications, which carry messages and one-time codes, travel to the network or an SMS.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1517]
benign_uses: Watch companions and desktop mirrors.
match:
  all:
    - flow: {from: notification.read, to: outside}
      where: {user_action: false}
    # An app with no such service makes these calls only on its own views or notifications.
    - any:
        - component: {permission: android.permission.BIND_NOTIFICATION_LISTENER_SERVICE}
        - component: {action: android.service.notification.NotificationListenerService}
        - not: {app: {}}  # A DEX, whose service another manifest declares.
tests: {matches: [banker], near_misses: [wallet]}
