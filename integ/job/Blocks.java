package ledger;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.java.tuple.Tuple2;

/**
 * Keyed state: blocks of noise that follow from their keys, so that each can be checked after a restore.
 * An order is a key, and whether its block must exist already.
 */
abstract class Blocks extends RichFlatMapFunction<Tuple2<Long, Boolean>, Long> {
  static final int PER_MB = 16;

  private final Folder folder;

  Blocks(Folder folder) {
    this.folder = folder;
  }

  static byte[] noise(long key) {
    byte[] block = new byte[(1 << 20) / PER_MB];
    new Random(key).nextBytes(block);
    return block;
  }

  void verify(long key, byte[] found) throws IOException {
    if (!Arrays.equals(found, noise(key))) {
      folder.record("ledger.log", "corrupt", key, getRuntimeContext());
      throw new IllegalStateException("block " + key + " of the keyed state did not survive");
    }
    folder.append("verified.log", Long.toString(key));
  }
}
