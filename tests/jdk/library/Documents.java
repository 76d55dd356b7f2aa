import java.io.*;
import java.util.logging.*;
import javax.xml.parsers.DocumentBuilderFactory;

/** Modules other than java.base. */
public class Documents {
    public static void main(String[] args) throws Exception {
        byte[] xml = "<shelf><book year='1968'>Art &amp; craft</book></shelf>".getBytes();
        var document = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new ByteArrayInputStream(xml));
        System.out.println(document.getDocumentElement().getTextContent() + " " + java.sql.Date.valueOf("2020-02-29"));
        Logger logger = Logger.getLogger("shelf");
        logger.setFilter(entry -> {
            System.out.println(entry.getLevel().getLocalizedName() + " " + entry.getSourceMethodName());
            return false;
        });
        logger.warning("full");
    }
}
