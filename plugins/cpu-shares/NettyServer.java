import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.concurrent.DefaultThreadFactory;

/** An HTTP server that sizes its event loops as Spring WebFlux does: one a CPU, at least four. */
public final class NettyServer {
    private static final String LOOP_NAME = "event-loop";
    private static final int MIN_LOOPS = 4;

    private NettyServer() {
    }

    public static void main(String[] arguments) throws InterruptedException {
        int cpus = Runtime.getRuntime().availableProcessors();
        EventLoopGroup loops = new NioEventLoopGroup(
                Math.max(cpus, MIN_LOOPS), new DefaultThreadFactory(LOOP_NAME));
        try {
            new ServerBootstrap()
                    .group(loops)
                    .channel(NioServerSocketChannel.class)
                    .option(ChannelOption.SO_REUSEADDR, true)
                    .childHandler(new ChannelInitializer<SocketChannel>() {
                        @Override
                        protected void initChannel(SocketChannel channel) {
                            channel.pipeline().addLast(new HttpServerCodec(), new Responder(cpus));
                        }
                    })
                    .bind("127.0.0.1", Integer.parseInt(arguments[0]))
                    .sync()
                    .channel()
                    .closeFuture()
                    .sync();
        } finally {
            loops.shutdownGracefully();
        }
    }

    private static int runningLoops() {
        Thread[] threads = new Thread[Thread.activeCount() * 2];
        int count = Thread.enumerate(threads);
        int loops = 0;
        for (int i = 0; i < count; i++) {
            if (threads[i].getName().startsWith(LOOP_NAME)) {
                loops++;
            }
        }
        return loops;
    }

    private static final class Responder extends SimpleChannelInboundHandler<HttpRequest> {
        private final int cpus;

        Responder(int cpus) {
            this.cpus = cpus;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, HttpRequest request) {
            String text = "/metrics".equals(request.uri())
                    ? "cpus_seen " + cpus + "\nevent_loops " + runningLoops() + "\n"
                    : "ok\n";
            ByteBuf body = ByteBufUtil.writeUtf8(context.alloc(), text);
            FullHttpResponse response =
                    new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, body);
            HttpUtil.setContentLength(response, body.readableBytes());
            context.writeAndFlush(response);
        }
    }
}
