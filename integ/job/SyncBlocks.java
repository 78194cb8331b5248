package ledger;

import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.util.Collector;

/** Keeps the blocks through the state API that every Flink version has. */
final class SyncBlocks extends Blocks {
  private transient ValueState<byte[]> block;

  SyncBlocks(Folder folder) {
    super(folder);
  }

  @Override
  public void flatMap(Tuple2<Long, Boolean> order, Collector<Long> out) throws Exception {
    // No form of open() exists on every Flink version.
    if (block == null) block = getRuntimeContext().getState(new ValueStateDescriptor<>("block", byte[].class));
    if (order.f1) {
      verify(order.f0, block.value());
    } else {
      block.update(noise(order.f0));
    }
    out.collect(order.f0);
  }
}
