package beamjob;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Duration;

/** A Beam pipeline that counts twenty records a second in Beam's own state, and writes the ticks of a ledger. */
public final class Counter extends DoFn<KV<String, Long>, Void> {
  public interface Options extends PipelineOptions {
    String getDir();

    void setDir(String dir);
  }

  @StateId("count")
  private final StateSpec<ValueState<Long>> countSpec = StateSpecs.value();

  @ProcessElement
  public void tick(@StateId("count") ValueState<Long> count, PipelineOptions options) throws IOException {
    count.write(Objects.requireNonNullElse(count.read(), 0L) + 1);
    String line = System.currentTimeMillis() + " tick " + count.read() + " " + System.getenv("HOSTNAME") + "\n";
    Files.writeString(Path.of(options.as(Options.class).getDir(), "ledger.log"), line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  public static void main(String[] args) {
    Pipeline pipeline = Pipeline.create(PipelineOptionsFactory.fromArgs(args).as(Options.class));
    pipeline.apply("numbers", GenerateSequence.from(0).withRate(20, Duration.standardSeconds(1)))
        .apply("key", WithKeys.of("all"))
        .apply("count", ParDo.of(new Counter()));
    pipeline.run();
  }
}
