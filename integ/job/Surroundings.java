package ledger;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Does in main() what jobs and their libraries do with the JobManager around them. */
final class Surroundings {
  private static ClassLoader firstLoader;

  /** Writes each setting as Flink has it, and as a library that reads the configuration file finds it. */
  static void show(Folder folder, StreamExecutionEnvironment env, String[] keys) throws IOException {
    for (Configuration configuration : new Configuration[] {(Configuration) env.getConfiguration(), GlobalConfiguration.loadConfiguration()}) {
      for (String key : keys) {
        folder.append("settings.log", URLEncoder.encode(configuration.getString(key, "(unset)"), StandardCharsets.UTF_8));
      }
    }
  }

  /** Keeps the first class loader that it sees, as Hadoop's Configuration does. That matters once this class is on Flink's own class path. */
  static synchronized void useLibrary(String resource) {
    if (firstLoader == null) firstLoader = Thread.currentThread().getContextClassLoader();
    firstLoader.getResource(resource);
  }
}
