package ledger;

import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;

/** Writes nothing. None of Flink's own such sinks exists on every version. */
final class Discard implements SinkWriter<Long> {
  /** A lambda need not name its argument's type, which differs between Flink 1 and 2. */
  static Sink<Long> sink() {
    return context -> new Discard();
  }

  @Override
  public void write(Long key, Context context) {}

  @Override
  public void flush(boolean endOfInput) {}

  @Override
  public void close() {}
}
