package ledger;

import java.util.Arrays;
import java.util.Random;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.util.Collector;

/** Keyed state: blocks of noise that follow from their keys, so that each can be checked after a restore. */
final class Blocks extends RichFlatMapFunction<Tuple2<Long, Boolean>, Long> {
  static final int PER_MB = 16;

  private final Folder folder;
  private transient ValueState<byte[]> block;

  Blocks(Folder folder) {
    this.folder = folder;
  }

  @Override
  public void open(OpenContext context) {
    block = getRuntimeContext().getState(new ValueStateDescriptor<>("block", byte[].class));
  }

  @Override
  public void flatMap(Tuple2<Long, Boolean> order, Collector<Long> out) throws Exception {
    long key = order.f0;
    boolean mustExist = order.f1;
    byte[] expected = new byte[(1 << 20) / PER_MB];
    new Random(key).nextBytes(expected);
    if (!mustExist) {
      block.update(expected);
    } else if (Arrays.equals(block.value(), expected)) {
      folder.append("verified.log", Long.toString(key));
    } else {
      folder.record("ledger.log", "corrupt", key, getRuntimeContext());
      throw new IllegalStateException("block " + key + " of the keyed state did not survive");
    }
    out.collect(key);
  }
}
