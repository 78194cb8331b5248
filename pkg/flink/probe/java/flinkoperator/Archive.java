package flinkoperator;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.regex.Pattern;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;

/** What a JobManager writes about each job that has ended. A job that finishes deletes its checkpoints, so nothing else outlasts the JobManager. */
final class Archive {
  /** The file holds the replies of the REST API, each as a string. */
  private static final Pattern STATE = Pattern.compile("\"path\":\"/jobs/overview\".{0,65536}?[{,]\\\\\"state\\\\\":\\\\\"(\\w+)\\\\\"");
  private static final Pattern LAST_CHECKPOINT = Pattern.compile("\\\\\"latest\\\\\":\\{\\\\\"completed\\\\\":\\{[^{}]{0,64}?\\\\\"id\\\\\":(\\d{1,18})");
  /** From Flink 2.3 on, a job is filed under its application, which has the same id, in a cluster that by default has this one. */
  private static final String APPLICATIONS = "00000000000000000000000000000000/applications/";

  /** Tells in which state a job has ended, when storage noted that, and the id of its last checkpoint. It tells nothing if there is no whole entry. */
  static void describeEnd(Path archive, String jobId, Map<String, Object> answer) throws IOException {
    for (Path directory : new Path[] {archive, new Path(archive, APPLICATIONS + jobId + "/jobs")}) {
      if (Storage.holds(directory, jobId)) {
        Path entry = new Path(directory, jobId);
        String state = find(entry, STATE);
        if (state != null) {
          String checkpoint = find(entry, LAST_CHECKPOINT);
          answer.put("text", state);
          answer.put("id", checkpoint == null ? 0 : Long.parseLong(checkpoint));
          answer.put("modified", entry.getFileSystem().getFileStatus(entry).getModificationTime());
        }
        return;
      }
    }
  }

  /** Returns the pattern's group, or null. */
  private static String find(Path file, Pattern pattern) throws IOException {
    try (Scanner text = new Scanner(file.getFileSystem().open(file), "UTF-8")) {
      String found = text.findWithinHorizon(pattern, 0);
      if (text.ioException() != null) {
        throw text.ioException();
      }
      return found == null ? null : text.match().group(1);
    }
  }

  /** Deletes the archives that the operator has set up for other clusters than these. */
  static void prune(Path home, List<String> clusters) {
    try {
      for (FileStatus archive : Storage.list(new Path(home, "ended"))) {
        if (!clusters.contains(archive.getPath().getName())) {
          home.getFileSystem().delete(archive.getPath(), true);
        }
      }
    } catch (IOException | RuntimeException forbidden) {
      // The pointer needs the right to write, not to delete.
    }
  }
}
