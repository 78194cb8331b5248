package ledger;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.util.Collector;

/**
 * Counts twenty records a second into the ledger. After each start it emits every block's key, and whether
 * that block must exist already.
 */
final class Count extends RichFlatMapFunction<Long, Tuple2<Long, Boolean>> implements CheckpointedFunction, CheckpointListener {
  private final Folder folder;
  private final boolean crash;
  private final long wantedBlocks;
  private final long relayMillis;
  private final TreeMap<Long, Long> snapshots = new TreeMap<>();
  private transient ListState<Long> savedCount;
  private transient ListState<Long> savedBlocks;
  private transient long count;
  private transient long writtenBlocks;
  private transient boolean visitedBlocks;

  Count(Folder folder, boolean crash, long wantedBlocks, long relayMillis) {
    this.folder = folder;
    this.crash = crash;
    this.wantedBlocks = wantedBlocks;
    this.relayMillis = relayMillis;
  }

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    savedCount = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("count", Long.class));
    savedBlocks = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("blocks", Long.class));
    for (long saved : savedCount.get()) count = saved;
    for (long saved : savedBlocks.get()) writtenBlocks = saved;
    folder.record("ledger.log", count > 0 ? "restore" : "start", count, getRuntimeContext());
  }

  @Override
  public void flatMap(Long number, Collector<Tuple2<Long, Boolean>> out) throws Exception {
    if (crash || folder.fault("fail-task").isPresent()) throw new IllegalStateException("asked to fail the task");
    Optional<Path> leak = folder.fault("leak-memory");
    if (leak.isPresent() && Files.deleteIfExists(leak.get())) leakNativeMemory();
    if (!visitedBlocks) {
      long blocks = Math.max(writtenBlocks, wantedBlocks);
      for (long key = 0; key < blocks; key++) out.collect(Tuple2.of(key, key < writtenBlocks));
      writtenBlocks = blocks;
      visitedBlocks = true;
    }
    if (relayMillis > 0) out.collect(Relay.filler(relayMillis));
    Thread.sleep(50);
    folder.record("ledger.log", "tick", ++count, getRuntimeContext());
  }

  /** Takes up to 4 GiB that no limit of the JVM covers. */
  private static void leakNativeMemory() throws ReflectiveOperationException {
    Field instance = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    sun.misc.Unsafe unsafe = (sun.misc.Unsafe) instance.get(null);
    for (int i = 0; i < 64; i++) unsafe.setMemory(unsafe.allocateMemory(1 << 26), 1 << 26, (byte) 1);
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    if (folder.fault("fail-snapshot").isPresent()) throw new IOException("asked to fail the snapshot");
    Optional<Path> slow = folder.fault("slow-snapshot");
    if (slow.isPresent()) Thread.sleep(Long.parseLong(Files.readString(slow.get()).trim()));
    snapshots.put(context.getCheckpointId(), count);
    savedCount.update(List.of(count));
    savedBlocks.update(List.of(writtenBlocks));
  }

  @Override
  public void notifyCheckpointComplete(long id) throws IOException {
    if (folder.fault("fail-commit").isPresent()) throw new IOException("asked to fail the commit");
    if (snapshots.containsKey(id)) folder.record("commits.log", "commit", snapshots.get(id), getRuntimeContext());
    snapshots.headMap(id, true).clear();
  }
}
