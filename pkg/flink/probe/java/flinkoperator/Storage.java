package flinkoperator;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/**
 * Errands in checkpoint storage. They use nothing that object stores lack, such as empty directories,
 * and never take an error for an empty directory.
 */
final class Storage {
  private static final String MARKER = "flinkoperator-marker";
  private static final int MAX_LISTINGS = 5;

  /** Returns the snapshot with the highest id, or null if there is none. */
  static Snapshot newest(List<String> directories) throws IOException {
    Snapshot newest = null;
    for (String directory : directories) {
      for (Snapshot snapshot : snapshotsOfLiveJob(new Path(directory))) {
        if (newest == null || snapshot.id > newest.id) {
          newest = snapshot;
        }
      }
    }
    return newest;
  }

  /** A running job replaces its checkpoint between the listing and the reading, so a listing is repeated until it holds. */
  private static List<Snapshot> snapshotsOfLiveJob(Path directory) throws IOException {
    for (int listing = 1; ; listing++) {
      try {
        List<Snapshot> found = new ArrayList<>();
        collect(directory, found);
        if (!found.isEmpty() || listing > 1) {
          return found;
        }
      } catch (FileNotFoundException replaced) {
        if (listing == MAX_LISTINGS) {
          throw replaced;
        }
      }
    }
  }

  private static void collect(Path directory, List<Snapshot> found) throws IOException {
    for (FileStatus entry : list(directory)) {
      String name = entry.getPath().getName();
      if (name.equals(Snapshot.METADATA)) {
        found.add(new Snapshot(directory, entry));
      } else if (entry.isDir() && name.matches("chk-\\d+|attempt-\\d+|savepoint-.*")) {
        // The child's path is built from the parent's, since a listing may come back under another scheme.
        collect(new Path(directory, name), found);
      }
    }
  }

  private static FileStatus[] list(Path directory) throws IOException {
    FileStatus[] entries;
    try {
      entries = directory.getFileSystem().listStatus(directory);
    } catch (FileNotFoundException absent) {
      return new FileStatus[0];
    }
    if (entries != null) {
      return entries;
    }
    // The local file system answers null both for a missing directory and for a forbidden one.
    if (directory.getFileSystem().isDistributedFS() || Files.notExists(Paths.get(directory.getPath()))) {
      return new FileStatus[0];
    }
    throw new IOException("cannot list " + directory);
  }

  static void mark(String directory, boolean keep) throws IOException {
    Path marker = new Path(directory, MARKER);
    FileSystem fileSystem = marker.getFileSystem();
    try (OutputStream out = fileSystem.create(marker, FileSystem.WriteMode.OVERWRITE)) {
      out.write('\n');
    }
    if (!keep) {
      try {
        fileSystem.delete(marker, false);
      } catch (IOException forbidden) {
        // Savepoints need the right to write, not to delete.
      }
    }
  }

  static boolean isMarked(String directory) throws IOException {
    Path marker = new Path(directory, MARKER);
    try (InputStream in = marker.getFileSystem().open(marker)) {
      return in.read() >= 0;
    } catch (FileNotFoundException absent) {
      return false;
    }
  }
}
