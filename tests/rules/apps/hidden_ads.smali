# Hides its icon and shows an ad at boot.
#| <activity android:name=".Main">
#|   <intent-filter>
#|     <action android:name="android.intent.action.MAIN"/>
#|     <category android:name="android.intent.category.LAUNCHER"/>
#|   </intent-filter>
#| </activity>
#| <receiver android:name=".Boot">
#|   <intent-filter>
#|     <action android:name="android.intent.action.BOOT_COMPLETED"/>
#|   </intent-filter>
#| </receiver>

.class public Lapp/test/Main;
.super Landroid/app/Activity;

.method public constructor <init>()V
  .locals 0
  invoke-direct {p0}, Landroid/app/Activity;-><init>()V
  return-void
.end method

.method public onCreate(Landroid/os/Bundle;)V
  .locals 4
  invoke-virtual {p0}, Landroid/app/Activity;->getComponentName()Landroid/content/ComponentName;
  move-result-object v1
  invoke-virtual {p0}, Landroid/content/Context;->getPackageManager()Landroid/content/pm/PackageManager;
  move-result-object v0
  const/16 v2, 2
  const/16 v3, 1
  invoke-virtual {v0, v1, v2, v3}, Landroid/content/pm/PackageManager;->setComponentEnabledSetting(Landroid/content/ComponentName;II)V
  return-void
.end method

.class public Lapp/test/Boot;
.super Landroid/content/BroadcastReceiver;

.method public constructor <init>()V
  .locals 0
  invoke-direct {p0}, Landroid/content/BroadcastReceiver;-><init>()V
  return-void
.end method

.method public onReceive(Landroid/content/Context;Landroid/content/Intent;)V
  .locals 1
  new-instance v0, Lcom/google/android/gms/ads/InterstitialAd;
  invoke-direct {v0, p1}, Lcom/google/android/gms/ads/InterstitialAd;-><init>(Landroid/content/Context;)V
  invoke-virtual {v0}, Lcom/google/android/gms/ads/InterstitialAd;->show()V
  return-void
.end method
