# Location, microphone, camera, screen and NFC.
capabilities:
  - id: location.read
    summary: reads the location
    weight: 5
    groups: [private]
    behaviour: Privacy Stealing
    permissions:
      - android.permission.ACCESS_FINE_LOCATION
      - android.permission.ACCESS_COARSE_LOCATION
    methods:
      - Landroid/location/Location;->getLatitude
      - Landroid/location/Location;->getLongitude
      - Landroid/location/LocationManager;->getLastKnownLocation
      - Landroid/telephony/TelephonyManager;->getCellLocation
      - Landroid/telephony/TelephonyManager;->getAllCellInfo
      - Landroid/telephony/TelephonyManager;->getNeighboringCellInfo

  - id: location.watch
    summary: asks for location updates
    weight: 3
    behaviour: Privacy Stealing
    permissions:
      - android.permission.ACCESS_FINE_LOCATION
      - android.permission.ACCESS_COARSE_LOCATION
    methods:
      - Landroid/location/LocationManager;->requestLocationUpdates
      - Landroid/location/LocationManager;->requestSingleUpdate
      - Landroid/location/LocationManager;->getCurrentLocation
      - Landroid/location/LocationManager;->addProximityAlert
      - Lcom/google/android/gms/location/FusedLocationProviderClient;->requestLocationUpdates
      - Lcom/google/android/gms/location/FusedLocationProviderClient;->getLastLocation
      - Lcom/google/android/gms/location/FusedLocationProviderClient;->getCurrentLocation

  - id: location.mock
    summary: fakes the device's location
    weight: 3
    permissions:
      - android.permission.ACCESS_MOCK_LOCATION
    methods:
      - Landroid/location/LocationManager;->addTestProvider
      - Landroid/location/LocationManager;->setTestProviderLocation

  - id: audio.record
    summary: records audio
    weight: 6
    groups: [private]
    behaviour: Privacy Stealing
    permissions:
      - android.permission.RECORD_AUDIO
    methods:
      - Landroid/media/AudioRecord;->startRecording
      - Landroid/media/AudioRecord;->read
      - Landroid/media/MediaRecorder;->setAudioSource

  - id: camera.capture
    summary: uses the camera
    weight: 5
    groups: [private]
    behaviour: Privacy Stealing
    permissions:
      - android.permission.CAMERA
    methods:
      - Landroid/hardware/Camera;->takePicture
      - Landroid/hardware/Camera;->setPreviewCallback
      - Landroid/hardware/Camera;->setOneShotPreviewCallback
      - Landroid/hardware/Camera;->setPreviewCallbackWithBuffer
      - Landroid/hardware/camera2/CameraManager;->openCamera
      - Landroid/hardware/camera2/CameraCaptureSession;->capture
      - Landroid/hardware/camera2/CameraCaptureSession;->captureBurst
      - Landroid/media/MediaRecorder;->setCamera

  - id: screen.capture
    summary: captures the screen
    weight: 7
    groups: [private]
    behaviour: Privacy Stealing
    methods:
      - Landroid/media/projection/MediaProjection;->createVirtualDisplay
      - Landroid/media/projection/MediaProjectionManager;->getMediaProjection
      - Landroid/accessibilityservice/AccessibilityService;->takeScreenshot
      - Landroid/accessibilityservice/AccessibilityService;->takeScreenshotOfWindow
      - Landroid/app/UiAutomation;->takeScreenshot
    strings:
      - createDisplay  # A hidden method of SurfaceControl, which the shell user may call.
    patterns:
      - '(^|[ /])(screencap|screenrecord)( |$)'

  - id: nfc.read
    summary: talks to NFC cards
    weight: 4
    behaviour: Bank Stealing
    permissions:
      - android.permission.NFC
    methods:
      - Landroid/nfc/tech/IsoDep;->transceive
      - Landroid/nfc/tech/NfcA;->transceive
      - Landroid/nfc/tech/NfcB;->transceive
      - Landroid/nfc/tech/NfcF;->transceive
      - Landroid/nfc/tech/NfcV;->transceive

  - id: nfc.emulate
    summary: answers as an NFC card
    weight: 4
    behaviour: Bank Stealing
    permissions:
      - android.permission.NFC
    methods:
      - Landroid/nfc/cardemulation/HostApduService;->sendResponseApdu

  - id: nfc.payment
    summary: names a payment card's applet
    weight: 6
    behaviour: Bank Stealing
    patterns:
      - '(?i)([12]PAY\.SYS\.DDF01|325041592E5359532E4444463031|^A00000000[34]1010$)'

  - id: video.record
    summary: records video
    weight: 0
    methods:
      - Landroid/media/MediaRecorder;->setVideoSource

  - id: screen.request
    summary: asks to capture the screen
    weight: 0
    methods:
      - Landroid/media/projection/MediaProjectionManager;->createScreenCaptureIntent
