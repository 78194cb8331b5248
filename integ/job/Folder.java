package ledger;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.RuntimeContext;

/** The folder through which the job reports to a test, and a test switches faults on. */
final class Folder implements Serializable {
  private final String dir;
  private final String tag;

  Folder(String dir, String tag) {
    this.dir = dir;
    this.tag = tag;
  }

  /** Finds a fault's file, for all deployments or for this one's tag. */
  Optional<Path> fault(String name) {
    return Stream.of(Path.of(dir, name), Path.of(dir, name + "." + tag)).filter(Files::exists).findFirst();
  }

  /** Adds a line "millis event count instance" to a file. */
  void record(String file, String event, long count, RuntimeContext task) throws IOException {
    // No method gives the job's id on every Flink version.
    String instance = System.getenv("HOSTNAME") + "/" + task.getMetricGroup().getAllVariables().get("<job_id>");
    append(file, System.currentTimeMillis() + " " + event + " " + count + " " + instance);
  }

  void append(String file, String line) throws IOException {
    Files.createDirectories(Path.of(dir));
    Files.writeString(Path.of(dir, file), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }
}
