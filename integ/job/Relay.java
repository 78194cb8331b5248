package ledger;

import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.api.java.tuple.Tuple2;

/** A stateless step that drops each filler only when it is due, so that a short and steady queue stands before it. */
final class Relay implements FilterFunction<Tuple2<Long, Boolean>> {
  /** A filler's key is the negative of the time at which it is due. */
  static Tuple2<Long, Boolean> filler(long millis) {
    return Tuple2.of(-(System.currentTimeMillis() + millis), false);
  }

  @Override
  public boolean filter(Tuple2<Long, Boolean> order) throws InterruptedException {
    if (order.f0 >= 0) return true;
    Thread.sleep(Math.max(0, -order.f0 - System.currentTimeMillis()));
    return false;
  }
}
