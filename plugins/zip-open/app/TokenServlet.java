import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import javax.servlet.ServletException;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** Signs a token for each request, and has the incident's bug. */
public final class TokenServlet extends HttpServlet {
    private static final long serialVersionUID = 1;
    private static final ConcurrentHashMap<Class<?>, Signer> SERVICES = new ConcurrentHashMap<>();

    /** Unlike computeIfAbsent, compute looks the service up every time, and under a lock. */
    private static Signer signer() {
        return SERVICES.compute(Signer.class,
                (type, known) -> ServiceLoader.load(Signer.class).iterator().next());
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        try {
            response.setContentType("text/plain");
            response.getWriter().println(signer().sign(Long.toString(System.nanoTime())));
        } catch (GeneralSecurityException failure) {
            throw new ServletException(failure);
        }
    }
}
