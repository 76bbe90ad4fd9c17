# None of its components is in its code.
#| <activity android:name=".Main">
#|   <intent-filter>
#|     <action android:name="android.intent.action.MAIN"/>
#|     <category android:name="android.intent.category.LAUNCHER"/>
#|   </intent-filter>
#| </activity>
#| <receiver android:name=".Inbox">
#|   <intent-filter>
#|     <action android:name="android.provider.Telephony.SMS_RECEIVED"/>
#|   </intent-filter>
#| </receiver>
#| <receiver android:name=".Boot">
#|   <intent-filter>
#|     <action android:name="android.intent.action.BOOT_COMPLETED"/>
#|   </intent-filter>
#| </receiver>
#| <service android:name=".Agent"/>

