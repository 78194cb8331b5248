package objects;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.util.UUID;
import org.apache.flink.core.fs.BlockLocation;
import org.apache.flink.core.fs.EntropyInjectingFileSystem;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemKind;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.local.LocalDataInputStream;
import org.apache.flink.core.fs.local.LocalDataOutputStream;

/** A file system with the limits of Flink's S3 and GCS plugins. docs/development.md lists them. */
final class ObjectStore extends FileSystem implements EntropyInjectingFileSystem {
  private final URI uri;
  private final Bucket bucket;

  ObjectStore(String name) {
    uri = URI.create("objects://" + name + "/");
    bucket = new Bucket(name);
  }

  private File existing(Path path) throws IOException {
    File file = bucket.locate(path.getPath());
    if (!Bucket.exists(file)) throw new FileNotFoundException("No such object or prefix: " + path);
    return file;
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    return new ObjectStatus(path, existing(path));
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    File file = existing(path);
    if (file.isFile()) return new FileStatus[] {new ObjectStatus(path, file)};
    return Bucket.children(file).stream().filter(Bucket::exists)
        .map(child -> new ObjectStatus(new Path(path, child.getName()), child)).toArray(FileStatus[]::new);
  }

  @Override
  public FSDataInputStream open(Path path) throws IOException {
    File file = bucket.locate(path.getPath());
    try {
      return new LocalDataInputStream(file);
    } catch (FileNotFoundException absent) {
      // Not every S3 plugin reports a missing object as a missing file.
      throw new IOException("404 Not Found: " + path);
    }
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return open(path);
  }

  @Override
  public FSDataOutputStream create(Path path, WriteMode mode) throws IOException {
    if (mode == WriteMode.NO_OVERWRITE && exists(path)) throw new FileAlreadyExistsException(path.toString());
    File upload = bucket.newUpload();
    return new LocalDataOutputStream(upload) {
      @Override
      public synchronized void close() throws IOException {
        super.close();
        if (upload.exists()) bucket.publish(upload, path.getPath());
      }
    };
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    File file = bucket.locate(path.getPath());
    boolean existed = Bucket.exists(file);
    if (existed && !recursive && file.isDirectory()) throw new IOException("there are objects under " + path);
    Bucket.remove(file);
    return existed;
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    throw new IOException("objects cannot be renamed");
  }

  @Override public boolean mkdirs(Path path) { return true; }
  @Override public boolean isDistributedFS() { return true; }
  @Override public URI getUri() { return uri; }
  @Override public Path getWorkingDirectory() { return new Path(uri); }
  @Override public Path getHomeDirectory() { return new Path(uri); }
  @Override public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length) { return new BlockLocation[0]; }
  @Override public String getEntropyInjectionKey() { return "_entropy_"; }
  @Override public String generateEntropy() { return UUID.randomUUID().toString().substring(0, 4); }

  // Only Flink 1 has this method to override.
  public FileSystemKind getKind() { return FileSystemKind.OBJECT_STORE; }
}
