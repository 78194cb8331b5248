package flinkoperator;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/** The small file that leads from an application's name to its state. The operator makes and reads its text. */
final class Pointer {
  private static final String NAME = "pointer";
  private static final int MAX_BYTES = 32 << 10;

  /** Returns nothing only if a listing shows that there is no such file. One that is empty reads as a line break. */
  static String read(Path home) throws IOException {
    if (!Storage.holds(home, NAME)) {
      return "";
    }
    byte[] text = new byte[MAX_BYTES];
    int length = 0;
    try (InputStream in = home.getFileSystem().open(new Path(home, NAME))) {
      for (int count; length < MAX_BYTES && (count = in.read(text, length, MAX_BYTES - length)) > 0; ) {
        length += count;
      }
    }
    return length == 0 ? "\n" : new String(text, 0, length, StandardCharsets.UTF_8);
  }

  /** Reports false for a request that a later one of the same writer has overtaken. */
  static boolean write(Path home, String text) throws IOException {
    String stored = firstLine(read(home));
    String wanted = firstLine(text);
    if (stored.startsWith(wanted.substring(0, wanted.indexOf(' ') + 1)) && stored.compareTo(wanted) > 0) {
      return false;
    }
    try (OutputStream out = home.getFileSystem().create(new Path(home, NAME), FileSystem.WriteMode.OVERWRITE)) {
      out.write(text.getBytes(StandardCharsets.UTF_8));
    }
    return true;
  }

  private static String firstLine(String text) {
    return text.split("\n", 2)[0];
  }
}
