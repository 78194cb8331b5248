package ledger;

import java.util.List;
import java.util.Optional;
import org.apache.flink.api.connector.sink.Committer;
import org.apache.flink.api.connector.sink.GlobalCommitter;
import org.apache.flink.api.connector.sink.Sink;
import org.apache.flink.api.connector.sink.SinkWriter;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Writes nothing, through the sink API that Flink had before 1.15. */
final class Discard implements Sink<Long, Void, Void, Void>, SinkWriter<Long, Void, Void> {
  static Discard sink() {
    return new Discard();
  }

  @Override
  public SinkWriter<Long, Void, Void> createWriter(InitContext context, List<Void> states) {
    return this;
  }

  @Override
  public void write(Long key, Context context) {}

  @Override
  public List<Void> prepareCommit(boolean flush) {
    return List.of();
  }

  @Override
  public void close() {}

  @Override
  public Optional<Committer<Void>> createCommitter() {
    return Optional.empty();
  }

  @Override
  public Optional<GlobalCommitter<Void, Void>> createGlobalCommitter() {
    return Optional.empty();
  }

  @Override
  public Optional<SimpleVersionedSerializer<Void>> getCommittableSerializer() {
    return Optional.empty();
  }

  @Override
  public Optional<SimpleVersionedSerializer<Void>> getGlobalCommittableSerializer() {
    return Optional.empty();
  }

  @Override
  public Optional<SimpleVersionedSerializer<Void>> getWriterStateSerializer() {
    return Optional.empty();
  }
}
