package objects;

import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps a bucket's objects as files in the data folder of the same name. */
final class Bucket {
  private final File folder;

  Bucket(String name) {
    folder = new File("/data", name);
  }

  /** Every request passes through here, so withdrawn access stops them all. */
  File locate(String key) throws IOException {
    if (isDenied(key)) throw new AccessDeniedException(key, null, "403 Access Denied");
    return new File(new File(folder, "objects"), key);
  }

  private boolean isDenied(String key) throws IOException {
    try {
      return key.startsWith(Files.readString(new File(folder, "deny-objects").toPath()));
    } catch (NoSuchFileException nothingDenied) {
      return false;
    }
  }

  File newUpload() throws IOException {
    return File.createTempFile("upload", null, folder);
  }

  void publish(File upload, String key) throws IOException {
    try {
      File object = locate(key);
      Files.createDirectories(object.getParentFile().toPath());
      Files.move(upload.toPath(), object.toPath(), StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(upload.toPath());
    }
  }

  /** A prefix exists only while there is an object under it. */
  static boolean exists(File file) {
    return file.isFile() || children(file).stream().anyMatch(Bucket::exists);
  }

  static List<File> children(File prefix) {
    File[] files = prefix.listFiles();
    return files == null ? List.of() : Stream.of(files).sorted().collect(Collectors.toList());
  }

  static void remove(File file) {
    children(file).forEach(Bucket::remove);
    file.delete();
  }
}
