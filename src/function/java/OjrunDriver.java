import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Calls a Java function with the arguments on standard input, and prints its result as JSON.
 * ojrun has checked the input. A signature is written as in {@code twoSum(int[],int,)}.
 */
final class OjrunDriver {
    private final String input;
    private int at;
    private final StringBuilder output = new StringBuilder();

    private OjrunDriver() throws IOException {
        input = new String(System.in.readAllBytes(), StandardCharsets.UTF_8);
        // From here on, what the source prints goes to standard error.
        System.setOut(System.err);
    }

    /** {@code changed} is the position of the argument that is the result, or -1. */
    static void callFunction(Class<?> owner, String signature, int changed) throws Exception {
        OjrunDriver driver = new OjrunDriver();
        Method method = (Method) find(owner.getDeclaredMethods(), signature);
        Constructor<?> constructor = owner.getDeclaredConstructor();
        constructor.setAccessible(true);
        driver.nextCall();
        Object[] arguments = driver.readArguments(method);
        Object result = invoke(method, invoke(constructor, null), arguments);
        if (changed < 0) {
            driver.write(result, method.getGenericReturnType());
        } else {
            driver.write(arguments[changed], method.getGenericParameterTypes()[changed]);
        }
        driver.print();
    }

    /** The first signature is the constructor's. */
    static void callMethods(Class<?> owner, String... signatures) throws Exception {
        OjrunDriver driver = new OjrunDriver();
        Executable constructor = find(owner.getDeclaredConstructors(), signatures[0]);
        Method[] methods = new Method[signatures.length - 1];
        for (int index = 0; index < methods.length; index++) {
            methods[index] = (Method) find(owner.getDeclaredMethods(), signatures[index + 1]);
        }
        driver.nextCall();
        Object instance = invoke(constructor, null, driver.readArguments(constructor));
        driver.output.append("[null");
        for (int number = driver.nextCall(); number >= 0; number = driver.nextCall()) {
            Method method = methods[number];
            driver.output.append(',');
            driver.write(invoke(method, instance, driver.readArguments(method)), method.getGenericReturnType());
        }
        driver.output.append(']');
        driver.print();
    }

    private static Executable find(Executable[] candidates, String signature) {
        for (Executable candidate : candidates) {
            StringBuilder text = new StringBuilder(candidate.getName()).append('(');
            for (Type type : candidate.getGenericParameterTypes()) {
                text.append(type.getTypeName()).append(',');
            }
            if (plain(text.append(')').toString()).equals(plain(signature))) {
                candidate.setAccessible(true);
                return candidate;
            }
        }
        throw new IllegalArgumentException("the driver cannot find ".concat(signature));
    }

    private static String plain(String signature) {
        return signature.replace("java.lang.", "").replace("java.util.", "").replace(" ", "");
    }

    /** Calls a method or a constructor. An exception is printed without the driver's frames. */
    private static Object invoke(Executable target, Object instance, Object... arguments) throws Exception {
        try {
            if (target instanceof Method) {
                return ((Method) target).invoke(instance, arguments);
            }
            return ((Constructor<?>) target).newInstance(arguments);
        } catch (InvocationTargetException wrapper) {
            Throwable error = wrapper.getCause();
            StackTraceElement[] frames = error.getStackTrace();
            int own = 0;
            while (own < frames.length && !frames[own].getClassName().contains(".reflect.")) {
                own++;
            }
            error.setStackTrace(Arrays.copyOf(frames, own));
            error.printStackTrace();
            System.exit(1);
            return null;
        }
    }

    /** Moves to the next line, and returns the number of its method, or -1 if there is none. */
    private int nextCall() {
        at = input.indexOf('[', at) + 1;
        return at == 0 ? -1 : Integer.parseInt(readWord());
    }

    private Object[] readArguments(Executable target) throws Exception {
        Type[] types = target.getGenericParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int index = 0; index < types.length; index++) {
            arguments[index] = read(types[index]);
        }
        return arguments;
    }

    private Object read(Type type) throws Exception {
        skip(',');
        if (type instanceof ParameterizedType) {
            return readItems(elementType(type));
        }
        Class<?> kind = (Class<?>) type;
        if (kind.isArray()) {
            List<Object> items = readItems(kind.getComponentType());
            Object array = Array.newInstance(kind.getComponentType(), items.size());
            for (int index = 0; index < items.size(); index++) {
                Array.set(array, index, items.get(index));
            }
            return array;
        } else if (kind == int.class || kind == Integer.class) {
            String word = readWord();
            return word.equals("null") ? null : Integer.valueOf(word);
        } else if (kind == long.class || kind == Long.class) {
            return Long.valueOf(readWord());
        } else if (kind == double.class || kind == Double.class) {
            return Double.valueOf(readWord());
        } else if (kind == float.class || kind == Float.class) {
            return Float.valueOf(readWord());
        } else if (kind == boolean.class || kind == Boolean.class) {
            return Boolean.valueOf(readWord());
        } else if (kind == char.class || kind == Character.class) {
            return readString().charAt(0);
        } else if (kind == String.class) {
            return readString();
        }
        return readNodes(kind);
    }

    private List<Object> readItems(Type element) throws Exception {
        List<Object> items = new ArrayList<>();
        for (skip('['); !skip(']'); ) {
            items.add(read(element));
        }
        return items;
    }

    /** Reads a list or a tree. Its nodes get their children in the order in which they come. */
    private Object readNodes(Class<?> kind) throws Exception {
        Constructor<?> constructor = kind.getDeclaredConstructor(int.class);
        constructor.setAccessible(true);
        List<Object> nodes = new ArrayList<>();
        for (Object value : readItems(Integer.class)) {
            nodes.add(value == null ? null : constructor.newInstance(value));
        }
        Field[] links = links(kind);
        int child = 1;
        for (Object node : nodes) {
            for (int index = 0; node != null && index < links.length && child < nodes.size(); index++) {
                links[index].set(node, nodes.get(child++));
            }
        }
        return nodes.isEmpty() ? null : nodes.get(0);
    }

    private boolean skip(char expected) {
        if (input.charAt(at) != expected) {
            return false;
        }
        at++;
        return true;
    }

    private String readWord() {
        int start = at;
        while (input.charAt(at) != ',' && input.charAt(at) != ']') {
            at++;
        }
        return input.substring(start, at);
    }

    private String readString() {
        StringBuilder text = new StringBuilder();
        for (skip('"'); !skip('"'); ) {
            if (!skip('\\')) {
                text.append(input.charAt(at++));
            } else if (skip('u')) {
                text.append((char) Integer.parseInt(input.substring(at, at + 4), 16));
                at += 4;
            } else {
                text.append(skip('n') ? '\n' : input.charAt(at++));
            }
        }
        return text.toString();
    }

    private void write(Object value, Type type) throws Exception {
        if (value == null) {
            output.append(type.getTypeName().endsWith("Node") ? "[]" : "null");
        } else if (value instanceof String || value instanceof Character) {
            writeString(value.toString());
        } else if (value instanceof Number || value instanceof Boolean) {
            output.append(value);
        } else if (value instanceof Iterable) {
            writeItems((Iterable<?>) value, elementType(type));
        } else if (value.getClass().isArray()) {
            List<Object> items = new ArrayList<>();
            for (int index = 0; index < Array.getLength(value); index++) {
                items.add(Array.get(value, index));
            }
            writeItems(items, value.getClass().getComponentType());
        } else {
            writeNodes(value, (Class<?>) type);
        }
    }

    private void writeItems(Iterable<?> items, Type element) throws Exception {
        String separator = "";
        output.append('[');
        for (Object item : items) {
            output.append(separator);
            write(item, element);
            separator = ",";
        }
        output.append(']');
    }

    private void writeNodes(Object first, Class<?> kind) throws Exception {
        Field[] links = links(kind);
        Field value = field(kind, "val");
        List<Object> nodes = new ArrayList<>(List.of(first));
        List<Object> values = new ArrayList<>();
        for (int index = 0; index < nodes.size(); index++) {
            Object node = nodes.get(index);
            values.add(node == null ? null : value.get(node));
            for (int link = 0; node != null && link < links.length; link++) {
                nodes.add(links[link].get(node));
            }
        }
        while (values.get(values.size() - 1) == null) {
            values.remove(values.size() - 1);
        }
        writeItems(values, Integer.class);
    }

    private void writeString(String text) {
        output.append('"');
        for (char letter : text.toCharArray()) {
            if (letter == '"' || letter == '\\') {
                output.append('\\');
            }
            if (letter < ' ') {
                output.append(String.format("\\u%04x", (int) letter));
            } else {
                output.append(letter);
            }
        }
        output.append('"');
    }

    private void print() throws IOException {
        byte[] bytes = output.append('\n').toString().getBytes(StandardCharsets.UTF_8);
        new FileOutputStream(FileDescriptor.out).write(bytes);
    }

    private static Type elementType(Type list) {
        return list instanceof ParameterizedType ? ((ParameterizedType) list).getActualTypeArguments()[0] : Object.class;
    }

    /** The fields in which a node has its children. */
    private static Field[] links(Class<?> node) throws Exception {
        if (node.getSimpleName().equals("ListNode")) {
            return new Field[] {field(node, "next")};
        }
        return new Field[] {field(node, "left"), field(node, "right")};
    }

    private static Field field(Class<?> owner, String name) throws Exception {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
