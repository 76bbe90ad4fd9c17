import org.jf.smali.Smali;
import org.jf.smali.SmaliOptions;

/** Assembles FOLDER/smali into FOLDER/root/classes.dex for each argument, in one start of the JVM. */
class Assemble {
  public static void main(String[] folders) throws Exception {
    for (String folder : folders) {
      SmaliOptions options = new SmaliOptions();
      options.apiLevel = 28;
      options.jobs = 1;
      options.outputDexFile = folder + "/root/classes.dex";
      if (!Smali.assemble(options, folder + "/smali")) System.exit(1);
    }
  }
}
