package objects;

import java.net.URI;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;

/** What Flink's plugin loader finds for the scheme objects://. */
public final class ObjectStoreFactory implements FileSystemFactory {
  @Override
  public String getScheme() {
    return "objects";
  }

  @Override
  public FileSystem create(URI uri) {
    return new ObjectStore(uri.getAuthority());
  }
}
