package org.keymix.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** Serialises records as JSON. Floating-point arrays are Base64-encoded big-endian bytes. */
public final class Json {
  private Json() {}

  /**
   * Writes without Jackson data binding, whose initialisation adds about 0.3 s of CPU time to every
   * fit: 8% of a mixture fit to the SPL2 table, with a class data archive.
   */
  public static final class JsonRecordWriter {
    private final JsonGenerator generator;
    private final Map<Class<?>, List<Method>> accessorsByType = new HashMap<>();

    private JsonRecordWriter(JsonGenerator generator) {
      this.generator = generator;
    }

    public static void writeRecord(Record value, OutputStream out) throws IOException {
      try (JsonGenerator generator =
          new JsonFactory().createGenerator(ObjectWriteContext.empty(), out)) {
        new JsonRecordWriter(generator).writeValue(value);
      }
    }

    private void writeValue(@Nullable Object value) throws IOException {
      switch (value) {
        case null -> generator.writeNull();
        case Record record -> writeFields(record);
        case List<?> list -> {
          generator.writeStartArray();
          for (Object item : list) {
            writeValue(item);
          }
          generator.writeEndArray();
        }
        case Object[] array -> writeValue(Arrays.asList(array));
        case double[] numbers -> {
          ByteBuffer bytes = ByteBuffer.allocate(Double.BYTES * numbers.length);
          bytes.asDoubleBuffer().put(numbers);
          generator.writeBinary(bytes.array());
        }
        case float[] numbers -> {
          ByteBuffer bytes = ByteBuffer.allocate(Float.BYTES * numbers.length);
          bytes.asFloatBuffer().put(numbers);
          generator.writeBinary(bytes.array());
        }
        case int[] numbers -> generator.writeArray(numbers, 0, numbers.length);
        case Enum<?> constant -> generator.writeString(constant.name());
        case String text -> generator.writeString(text);
        case Double number -> generator.writeNumber(number);
        case Integer number -> generator.writeNumber(number);
        case Long number -> generator.writeNumber(number);
        case Boolean flag -> generator.writeBoolean(flag);
        default -> throw new IllegalArgumentException("no JSON form for " + value.getClass());
      }
    }

    /** Only record components become keys. The record need not be public. */
    private static List<Method> listAccessors(Class<?> type) {
      Method[] accessors =
          Arrays.stream(type.getRecordComponents())
              .map(RecordComponent::getAccessor)
              .toArray(Method[]::new);
      AccessibleObject.setAccessible(accessors, true);
      return List.of(accessors);
    }

    private void writeFields(Record record) throws IOException {
      generator.writeStartObject();
      try {
        for (Method accessor :
            accessorsByType.computeIfAbsent(record.getClass(), JsonRecordWriter::listAccessors)) {
          generator.writeName(accessor.getName());
          writeValue(accessor.invoke(record));
        }
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("cannot read " + record.getClass(), e);
      }
      generator.writeEndObject();
    }
  }

  /** Reads the output of {@link JsonRecordWriter}. */
  public static final class JsonRecordReader {
    /** A stored array is one Base64 string, so string length is bounded only by the heap. */
    private static final JsonMapper MAPPER =
        JsonMapper.builder(
                JsonFactory.builder()
                    .streamReadConstraints(
                        StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                    .build())
            .addModule(
                new SimpleModule()
                    .addDeserializer(double[].class, new DoubleArrayDeserializer())
                    .addDeserializer(float[].class, new FloatArrayDeserializer()))
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(EnumFeature.READ_ENUMS_USING_TO_STRING)
            .build();

    private JsonRecordReader() {}

    public static JsonNode parseTree(InputStream in) {
      return MAPPER.readTree(in);
    }

    public static JsonNode parseTree(String text) {
      return MAPPER.readTree(text);
    }

    static <T> T bindRecord(JsonNode tree, Class<T> type) {
      return MAPPER.treeToValue(tree, type);
    }
  }

  private static final class DoubleArrayDeserializer extends ValueDeserializer<double[]> {
    @Override
    public double[] deserialize(JsonParser in, DeserializationContext context) {
      byte[] bytes = in.getBinaryValue();
      double[] numbers = new double[bytes.length / Double.BYTES];
      ByteBuffer.wrap(bytes).asDoubleBuffer().get(numbers);
      return numbers;
    }
  }

  private static final class FloatArrayDeserializer extends ValueDeserializer<float[]> {
    @Override
    public float[] deserialize(JsonParser in, DeserializationContext context) {
      byte[] bytes = in.getBinaryValue();
      float[] numbers = new float[bytes.length / Float.BYTES];
      ByteBuffer.wrap(bytes).asFloatBuffer().get(numbers);
      return numbers;
    }
  }
}
