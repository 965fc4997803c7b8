import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Lets Debian's Netty run on JDK 8. It is compiled against a later JDK, where methods such as
 * ByteBuffer.flip() return their own class; JDK 8 has only the ones that return Buffer.
 */
public final class Java8Agent implements ClassFileTransformer {
    private static final String BUFFER = "java/nio/Buffer";
    private static final List<String> NARROWED =
            Arrays.asList("clear", "flip", "limit", "mark", "position", "reset", "rewind");

    public static void premain(String options, Instrumentation instrumentation) {
        instrumentation.addTransformer(new Java8Agent());
    }

    @Override
    public byte[] transform(ClassLoader loader, String className, Class<?> redefined,
            ProtectionDomain domain, byte[] bytes) {
        if (className == null || !className.startsWith("io/netty/")) {
            return null;
        }
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(bytes).accept(new ClassVisitor(Opcodes.ASM7, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String descriptor,
                    String signature, String[] exceptions) {
                return new Relinker(
                        super.visitMethod(access, name, descriptor, signature, exceptions));
            }
        }, 0);
        return writer.toByteArray();
    }

    /** Emits the call and the cast that compiling against JDK 8 would have. */
    private static final class Relinker extends MethodVisitor {
        Relinker(MethodVisitor next) {
            super(Opcodes.ASM7, next);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor,
                boolean isInterface) {
            if (owner.startsWith("java/nio/") && owner.endsWith("Buffer")
                    && NARROWED.contains(name) && descriptor.endsWith("Buffer;")) {
                String parameters = descriptor.substring(0, descriptor.indexOf(')') + 1);
                super.visitMethodInsn(opcode, BUFFER, name, parameters + "L" + BUFFER + ";", false);
                super.visitTypeInsn(Opcodes.CHECKCAST, owner);
            } else {
                super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
            }
        }
    }
}
