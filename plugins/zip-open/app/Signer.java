import java.security.GeneralSecurityException;

/** The service that the application looks up, as a token library looks up its parts. */
public interface Signer {
    String sign(String claims) throws GeneralSecurityException;
}
