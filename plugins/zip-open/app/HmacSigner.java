import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The one provider. Its tokens protect nothing, so its key is all zeros. */
public final class HmacSigner implements Signer {
    private static final SecretKeySpec KEY = new SecretKeySpec(new byte[32], "HmacSHA256");

    @Override
    public String sign(String claims) throws GeneralSecurityException {
        Mac mac = Mac.getInstance(KEY.getAlgorithm());
        mac.init(KEY);
        byte[] signature = mac.doFinal(claims.getBytes(StandardCharsets.UTF_8));
        return claims + "." + Base64.getUrlEncoder().encodeToString(signature);
    }
}
