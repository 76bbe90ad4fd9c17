# Posts a typed password to its own server.
#| <activity android:name=".Main">
#|   <intent-filter>
#|     <action android:name="android.intent.action.MAIN"/>
#|     <category android:name="android.intent.category.LAUNCHER"/>
#|   </intent-filter>
#| </activity>
#> <EditText xmlns:android="http://schemas.android.com/apk/res/android"
#>     android:id="@+id/password" android:inputType="textPassword"/>

.class public Lapp/test/Main;
.super Landroid/app/Activity;
.implements Landroid/view/View$OnClickListener;

.method public constructor <init>()V
  .locals 0
  invoke-direct {p0}, Landroid/app/Activity;-><init>()V
  return-void
.end method

.method public onCreate(Landroid/os/Bundle;)V
  .locals 1
  new-instance v0, Landroid/widget/Button;
  invoke-direct {v0, p0}, Landroid/widget/Button;-><init>(Landroid/content/Context;)V
  invoke-virtual {v0, p0}, Landroid/view/View;->setOnClickListener(Landroid/view/View$OnClickListener;)V
  return-void
.end method

.method public onClick(Landroid/view/View;)V
  .locals 1
  const v0, 0x7f030000
  invoke-virtual {p0, v0}, Landroid/app/Activity;->findViewById(I)Landroid/view/View;
  move-result-object v0
  check-cast v0, Landroid/widget/EditText;
  invoke-virtual {v0}, Landroid/widget/EditText;->getText()Landroid/text/Editable;
  move-result-object v0
  invoke-virtual {v0}, Ljava/lang/Object;->toString()Ljava/lang/String;
  move-result-object v0
  invoke-static {v0}, Lapp/test/Net;->post(Ljava/lang/Object;)V
  return-void
.end method
