import java.text.*;
import java.time.*;
import java.time.format.*;
import java.util.*;

/** Locale data, time zones, character sets and Unicode tables. */
public class Locales {
    public static void main(String[] args) throws Exception {
        var time = ZonedDateTime.of(2024, 3, 31, 1, 30, 0, 0, ZoneId.of("Europe/Paris")).plusHours(1);
        for (Locale locale : List.of(Locale.US, Locale.GERMANY, Locale.JAPAN)) {
            System.out.println(String.format(locale, "%,.2f %tB", 1234567.891, time) + " "
                    + NumberFormat.getCurrencyInstance(locale).format(9.5) + " "
                    + DateTimeFormatter.ofLocalizedDateTime(FormatStyle.LONG).withLocale(locale).format(time));
        }
        System.out.println(Normalizer.normalize("é", Normalizer.Form.NFD).length() + " " + Character.getName('ß'));
        System.out.println(Arrays.toString("日本".getBytes("Shift_JIS")) + MessageFormat.format("{0,number,percent}", 0.25));
    }
}
