package flinkoperator;

import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.client.program.PackagedProgram;
import org.apache.flink.client.program.PackagedProgramUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.runtime.OperatorIDPair;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Builds a program's job graph without submitting it, and applies the checks that Flink makes when it restores state. */
final class ProgramCheck {
  private final String jarName;
  private final String entryClass;
  private final int parallelism;
  private final boolean allowNonRestoredState;
  private final List<String> directories;
  private final List<String> programArguments;

  ProgramCheck(List<String> arguments) {
    jarName = arguments.get(0);
    entryClass = arguments.get(1);
    parallelism = Integer.parseInt(arguments.get(2));
    allowNonRestoredState = Boolean.parseBoolean(arguments.get(3));
    int end = 5 + Integer.parseInt(arguments.get(4));
    directories = arguments.subList(5, end);
    programArguments = arguments.subList(end, arguments.size());
  }

  void run(Map<String, Object> answer) throws Exception {
    Configuration configuration = clusterConfiguration();
    try (PackagedProgram program =
        PackagedProgram.newBuilder()
            .setJarFile(new File(uploadDirectory(), jarName))
            .setEntryPointClassName(entryClass.isEmpty() ? null : entryClass)
            .setConfiguration(configuration)
            .setArguments(programArguments.toArray(new String[0]))
            .build()) {
      JobGraph graph = PackagedProgramUtils.createJobGraph(program, configuration, parallelism, true);
      try {
        CheckpointMetadata state = newestMetadata(program.getUserCodeClassLoader());
        if (state == null) {
          answer.put("inconclusive", "the job has no snapshot to compare with");
        } else {
          answer.put("misfit", misfit(graph, state));
        }
      } catch (IOException | RuntimeException | LinkageError unreadable) {
        answer.put("inconclusive", Probe.rootCause(unreadable));
      }
    }
  }

  /** The environment that Flink prepared for the probe holds the JobManager's whole configuration. */
  private static Configuration clusterConfiguration() {
    ReadableConfig effective = StreamExecutionEnvironment.getExecutionEnvironment().getConfiguration();
    Map<String, String> settings = new HashMap<>(((Configuration) effective).toMap());
    // These describe the probe's own submission.
    settings.keySet().removeIf(key -> key.equals("pipeline.jars") || key.startsWith("$internal.application."));
    return Configuration.fromMap(settings);
  }

  /** The probe was uploaded to the directory in which Flink looks for the job's jar. */
  private static File uploadDirectory() throws URISyntaxException {
    return new File(ProgramCheck.class.getProtectionDomain().getCodeSource().getLocation().toURI()).getParentFile();
  }

  private CheckpointMetadata newestMetadata(ClassLoader userCode) throws IOException {
    for (int look = 1; ; look++) {
      Snapshot newest = Storage.newest(directories);
      if (newest == null) {
        return null;
      }
      try {
        return Storage.read(newest.directory, () -> load(newest, userCode));
      } catch (Storage.Replaced replaced) {
        if (look == Storage.MAX_LOOKS) {
          throw replaced;
        }
      }
    }
  }

  private static CheckpointMetadata load(Snapshot snapshot, ClassLoader userCode) throws IOException {
    try (DataInputStream in = snapshot.openMetadata()) {
      return Checkpoints.loadCheckpointMetadata(in, userCode, snapshot.directory.toString());
    }
  }

  private String misfit(JobGraph graph, CheckpointMetadata metadata) {
    Map<OperatorID, JobVertex> vertices = new HashMap<>();
    for (JobVertex vertex : graph.getVertices()) {
      for (OperatorIDPair ids : vertex.getOperatorIDs()) {
        vertices.put(ids.getGeneratedOperatorID(), vertex);
        ids.getUserDefinedOperatorID().ifPresent(id -> vertices.put(id, vertex));
      }
    }
    for (OperatorState state : metadata.getOperatorStates()) {
      JobVertex vertex = vertices.get(state.getOperatorID());
      if (vertex == null) {
        if (holdsState(state) && !allowNonRestoredState) {
          return "the new job has no operator for the state of operator " + state.getOperatorID()
              + "; give the operator its old uid, or set spec.allowNonRestoredState to drop that state";
        }
      } else if (vertex.getMaxParallelism() > 0 && vertex.getMaxParallelism() != state.getMaxParallelism()) {
        // Flink refuses this also for an operator that holds no state.
        return "the maximum parallelism of '" + vertex.getName() + "' is " + vertex.getMaxParallelism()
            + ", but its state was made with " + state.getMaxParallelism() + "; set it back";
      } else if (holdsState(state) && vertex.getParallelism() > state.getMaxParallelism()) {
        return "the parallelism of '" + vertex.getName() + "' is " + vertex.getParallelism()
            + ", but its state allows at most " + state.getMaxParallelism() + "; lower spec.parallelism";
      }
    }
    return "";
  }

  private static boolean holdsState(OperatorState state) {
    return state.getCoordinatorState() != null || state.getStates().stream().anyMatch(OperatorSubtaskState::hasState);
  }
}
