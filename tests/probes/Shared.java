// What many probes need. An app holds only the classes that it names.

class Http {
  static void post(String path, String body) { post(path, body.getBytes()); }

  static void post(String path, byte[] body) {
    try {
      HttpURLConnection link = (HttpURLConnection) new URL("https://api.probe.invalid/" + path).openConnection();
      link.setDoOutput(true);
      link.getOutputStream().write(body);
      link.getResponseCode();
    } catch (IOException e) { Log.d("http", "offline"); }
  }
}

class Fetch {
  static InputStream open(String path) {
    try {
      return new URL("https://api.probe.invalid/" + path).openConnection().getInputStream();
    } catch (IOException e) { return null; }
  }

  static String text(String path) { return new String(Io.read(open(path))); }
}

class Wire {
  static void send(byte[] data) {
    try {
      new DataOutputStream(new Socket("relay.probe.invalid", 7001).getOutputStream()).write(data);
    } catch (IOException e) { Log.d("wire", "offline"); }
  }
}

class Io {
  static void copy(InputStream in, OutputStream out) {
    try {
      byte[] block = new byte[4096];
      for (int size; (size = in.read(block)) > 0; ) out.write(block, 0, size);
    } catch (IOException e) { Log.d("io", "cut short"); }
  }

  static byte[] read(InputStream in) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    copy(in, all);
    return all.toByteArray();
  }

  static byte[] load(File file) {
    try { return read(new FileInputStream(file)); } catch (IOException e) { return null; }
  }

  static void save(File file, byte[] data) {
    try { new FileOutputStream(file).write(data); } catch (IOException e) { Log.d("io", "full"); }
  }
}

class Rows {
  static String of(Context context, Uri table) {
    StringBuilder text = new StringBuilder();
    Cursor rows = context.getContentResolver().query(table, null, null, null, null);
    while (rows.moveToNext()) text.append(rows.getString(0)).append('\n');
    return text.toString();
  }
}

class Sms {
  static SmsMessage first(Intent intent) {
    return SmsMessage.createFromPdu((byte[]) ((Object[]) intent.getExtras().get("pdus"))[0]);
  }
}

class Ui {
  static void show(Context context, String text) { Toast.makeText(context, text, 0).show(); }

  static void button(Activity screen, View.OnClickListener action) {
    Button button = new Button(screen);
    button.setOnClickListener(action);
    screen.setContentView(button);
  }
}

// Swaps the case of letters, among other things.
class Veil {
  static String off(String text) {
    char[] letters = text.toCharArray();
    for (int i = 0; i < letters.length; i++) letters[i] = (char) (letters[i] ^ 32);
    return new String(letters);
  }

  static String base64(String text) { return new String(Base64.decode(text, 0)); }
}
