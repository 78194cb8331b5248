package flinkoperator;

import java.io.IOException;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.tasks.JobCheckpointingSettings;
import org.apache.flink.runtime.state.SavepointKeyedStateHandle;

/**
 * Flink's changelog backend cannot safely start from a canonical savepoint. Its checkpoints name that savepoint's files by
 * paths that lead nowhere, until it has materialized its state. Then it deletes those files, in any claim mode.
 */
final class Changelog {
  private static final String KEY = "state.changelog.enabled";
  private static final String OLDER_KEY = "state.backend.changelog.enabled";

  /** The job's code wins over the cluster's settings. */
  static boolean isUsedBy(JobGraph graph, Configuration cluster) {
    JobCheckpointingSettings settings = graph.getCheckpointingSettings();
    boolean configured = isSet(graph.getJobConfiguration(), isSet(cluster, false));
    return settings == null ? configured : settings.isChangelogStateBackendEnabled().getOrDefault(configured);
  }

  private static boolean isSet(Configuration configuration, boolean otherwise) {
    return Boolean.parseBoolean(configuration.getString(KEY, configuration.getString(OLDER_KEY, Boolean.toString(otherwise))));
  }

  /** Says why the backend must not start from the state, or nothing if it may. */
  static String objectionTo(CheckpointMetadata state) {
    boolean canonical = state.getOperatorStates().stream().flatMap(operator -> operator.getStates().stream())
        .flatMap(subtask -> subtask.getManagedKeyedState().stream()).anyMatch(handle -> handle instanceof SavepointKeyedStateHandle);
    return !canonical ? "" : "the changelog backend would damage a canonical savepoint, and take checkpoints that cannot be restored; "
        + "start from it with the changelog off, and turn that on in flinkConfig with the next update";
  }

  /** State that is missing is left for Flink to complain of. */
  static String objectionTo(List<String> directories) throws IOException {
    Snapshot snapshot = Search.under(directories).newest;
    return snapshot == null ? "" : objectionTo(snapshot.load(Changelog.class.getClassLoader()));
  }
}
