package objects;

import java.io.File;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;

/** An object, or a prefix, which has neither a size nor a time. */
final class ObjectStatus implements FileStatus {
  private final Path path;
  private final boolean prefix;
  private final long length;
  private final long modified;

  ObjectStatus(Path path, File file) {
    this.path = path;
    prefix = file.isDirectory();
    length = prefix ? 0 : file.length();
    // S3 keeps whole seconds.
    modified = prefix ? 0 : file.lastModified() / 1000 * 1000;
  }

  @Override public Path getPath() { return path; }
  @Override public boolean isDir() { return prefix; }
  @Override public long getLen() { return length; }
  @Override public long getModificationTime() { return modified; }
  @Override public long getAccessTime() { return 0; }
  @Override public long getBlockSize() { return length; }
  @Override public short getReplication() { return 1; }
}
