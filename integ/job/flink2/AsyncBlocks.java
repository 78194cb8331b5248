package ledger;

import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.v2.ValueState;
import org.apache.flink.api.common.state.v2.ValueStateDescriptor;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.util.Collector;

/** Keeps the blocks through the asynchronous state API, which ForSt is made for. */
final class AsyncBlocks extends Blocks {
  private transient ValueState<byte[]> block;

  private AsyncBlocks(Folder folder) {
    super(folder);
  }

  static SingleOutputStreamOperator<Long> keep(KeyedStream<Tuple2<Long, Boolean>, Long> orders, Folder folder) {
    return orders.enableAsyncState().flatMap(new AsyncBlocks(folder));
  }

  @Override
  public void open(OpenContext context) {
    block = getRuntimeContext().getState(new ValueStateDescriptor<>("block", byte[].class));
  }

  @Override
  public void flatMap(Tuple2<Long, Boolean> order, Collector<Long> out) {
    long key = order.f0;
    if (order.f1) {
      block.asyncValue().thenAccept(found -> verify(key, found));
    } else {
      block.asyncUpdate(noise(key));
    }
    out.collect(key);
  }
}
