package flinkoperator;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.util.IOUtils;

/**
 * A savepoint names its files relative to its own directory. The changelog backend copies those names into its checkpoints,
 * where they lead nowhere, so that none can be restored. Given metadata with absolute paths, it copies those instead.
 */
final class AbsoluteMetadata {
  private static final String NAME = "_metadata.absolute";
  /** A relative handle is its tag, a name of 36 characters with its length before it, and the file's size. */
  private static final Pattern RELATIVE_HANDLE = Pattern.compile("(?s)\\x06\\x00\\x24([0-9a-f-]{36})(.{8})");
  private static final int ABSOLUTE_HANDLE = 2;

  /** Writes such metadata beside the snapshot's own, and returns its path, or nothing if the snapshot needs none. */
  static String of(Snapshot snapshot) throws IOException {
    FileSystem fileSystem = snapshot.directory.getFileSystem();
    Set<String> files = Arrays.stream(Storage.list(snapshot.directory)).map(file -> file.getPath().getName()).collect(Collectors.toSet());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    IOUtils.copyBytes(fileSystem.open(snapshot.metadata), bytes);
    // Each character is one byte. The format has no offsets, so a handle can change its length.
    String metadata = new String(bytes.toByteArray(), ISO_8859_1);

    bytes.reset();
    DataOutputStream changed = new DataOutputStream(bytes);
    int copied = 0;
    for (Matcher handle = RELATIVE_HANDLE.matcher(metadata); handle.find(); ) {
      if (files.contains(handle.group(1))) {
        changed.writeBytes(metadata.substring(copied, handle.start()));
        changed.writeByte(ABSOLUTE_HANDLE);
        changed.writeBytes(handle.group(2));
        changed.writeUTF(new Path(snapshot.directory, handle.group(1)).toString());
        copied = handle.end();
      }
    }
    if (copied == 0) {
      return "";
    }
    changed.writeBytes(metadata.substring(copied));
    Path path = new Path(snapshot.directory, NAME);
    try (OutputStream out = fileSystem.create(path, FileSystem.WriteMode.OVERWRITE)) {
      bytes.writeTo(out);
    }
    return path.toString();
  }
}
