package ledger;

import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A job whose subtasks all fail at once, each with a stack trace as long as those of real connectors. */
public final class Wide {
  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.fromSequence(1, Long.MAX_VALUE).map(number -> descend(200), Types.LONG).sinkTo(Discard.sink());
    env.execute("wide");
  }

  private static long descend(int frames) {
    if (frames > 0) return descend(frames - 1);
    throw new IllegalStateException("asked to fail everywhere");
  }
}
