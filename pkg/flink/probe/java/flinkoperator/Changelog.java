package flinkoperator;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.tasks.JobCheckpointingSettings;
import org.apache.flink.runtime.state.SavepointKeyedStateHandle;

/** What Flink's changelog backend needs of the snapshot that it starts from, whose files its checkpoints go on referring to. */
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

  /** Says why the backend must not start from the state, or nothing if it may. It deletes a canonical savepoint's files once it is done with them, in any claim mode. */
  static String objectionTo(CheckpointMetadata state) {
    boolean canonical = state.getOperatorStates().stream().flatMap(operator -> operator.getStates().stream())
        .flatMap(subtask -> subtask.getManagedKeyedState().stream()).anyMatch(handle -> handle instanceof SavepointKeyedStateHandle);
    return !canonical ? "" : "the changelog backend would damage a canonical savepoint; "
        + "start from it with the changelog off, and turn that on in flinkConfig with the next update";
  }

  /** Answers with an objection, or with the path to submit. State that is missing is left for Flink to complain of. */
  static void prepare(List<String> directories, Map<String, Object> answer) throws IOException {
    Snapshot snapshot = Search.under(directories).newest;
    if (snapshot == null) {
      return;
    }
    String objection = objectionTo(snapshot.load(Changelog.class.getClassLoader()));
    answer.put("misfit", objection);
    if (objection.isEmpty()) {
      answer.put("path", AbsoluteMetadata.of(snapshot));
    }
  }
}
