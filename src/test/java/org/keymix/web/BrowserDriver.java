package org.keymix.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.keymix.report.ExternalPrograms;
import org.openqa.selenium.By;
import org.openqa.selenium.ElementClickInterceptedException;
import org.openqa.selenium.Keys;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;

/**
 * Drives the installed Chromium. With -Dkeymix.screenshots=DIRECTORY, saves a screenshot of each
 * checked state.
 */
final class BrowserDriver implements AutoCloseable {
  private static final Logger SELENIUM_LOGGER = Logger.getLogger("org.openqa.selenium");
  private static final Duration TIMEOUT =
      Duration.ofSeconds(Long.getLong("keymix.browserTimeout", 120));
  private static final int LAPTOP_WIDTH = 1280;
  private static final int NARROW_WIDTH = 380;
  private static final int VIEWPORT_HEIGHT = 800;

  final ChromeDriver driver;
  private Path downloadDirectory;

  BrowserDriver() {
    SELENIUM_LOGGER.setLevel(Level.SEVERE);
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(ExternalPrograms.findExecutable("chromium", "chromium-browser"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-dev-shm-usage",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of("browser", "WARNING"));
    File driverExecutable = new File(ExternalPrograms.findExecutable("chromedriver"));
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(driverExecutable).build(),
            options);
  }

  void openPage(URI address, Path downloadDirectory) throws IOException {
    this.downloadDirectory = Files.createDirectories(downloadDirectory);
    driver.get("about:blank");
    var _ = drainConsoleErrors();
    driver.executeCdpCommand(
        "Browser.setDownloadBehavior",
        Map.of("behavior", "allow", "downloadPath", downloadDirectory.toString()));
    resizeViewport(LAPTOP_WIDTH, VIEWPORT_HEIGHT);
    driver.get(address.toString());
    awaitText("#version", "keymix");
  }

  /** Waits for and returns the first visible element that matches {@code selector}. */
  WebElement findVisibleElement(String selector) {
    waitUntil(selector, () -> queryVisibleElement(selector) != null);
    return queryVisibleElement(selector);
  }

  /** Waits until the element is enabled and clickable, since a new state may replace or move it. */
  private void interactWithElement(String selector, Consumer<WebElement> interaction) {
    waitUntil(
        "an interaction with " + selector,
        () -> {
          try {
            WebElement element = queryVisibleElement(selector + ":not(:disabled)");
            if (element != null) {
              interaction.accept(element);
            }
            return element != null;
          } catch (StaleElementReferenceException | ElementClickInterceptedException rerendered) {
            return false;
          }
        });
  }

  void clickElement(String selector) {
    interactWithElement(selector, WebElement::click);
  }

  void selectOption(String selector, String value) {
    interactWithElement(
        selector, select -> select.findElement(By.cssSelector("[value='" + value + "']")).click());
  }

  void expandDetails(String selector) {
    if (findVisibleElement(selector).getDomAttribute("open") == null) {
      clickElement(selector + " > summary");
    }
  }

  /** Sends a paste event to the focused element, without using the system's clipboard. */
  void pasteText(String text) {
    driver.executeScript(
        """
        const clipboardData = new DataTransfer();
        clipboardData.setData('text/plain', arguments[0]);
        document.activeElement.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
        """,
        text);
  }

  /** Leaves one blank tab, so that no page polls a server that has stopped. */
  void closePages() {
    List<String> tabs = List.copyOf(driver.getWindowHandles());
    tabs.subList(1, tabs.size()).forEach(tab -> driver.switchTo().window(tab).close());
    driver.switchTo().window(tabs.getFirst()).get("about:blank");
  }

  void selectFiles(String inputSelector, Path... files) {
    String paths = String.join("\n", Stream.of(files).map(Path::toString).toList());
    driver.findElement(By.cssSelector(inputSelector)).sendKeys(paths);
  }

  /** Simulates a drag and drop of files or directories onto the page. */
  void dropFiles(Path... files) {
    Map<String, Object> data =
        Map.of(
            "items", List.of(),
            "files", Stream.of(files).map(Path::toString).toList(),
            "dragOperationsMask", 1);
    for (String type : List.of("dragEnter", "dragOver", "drop")) {
      driver.executeCdpCommand(
          "Input.dispatchDragEvent", Map.of("type", type, "x", 400, "y", 200, "data", data));
    }
  }

  void pressKeys(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  boolean hasFocus(String selector) {
    return (Boolean)
        driver.executeScript("return document.activeElement.matches(arguments[0])", selector);
  }

  /** Presses Tab or Shift+Tab until the element that matches {@code selector} has the focus. */
  void tabToElement(String selector) {
    String precedesScript =
        "return !!(document.activeElement.compareDocumentPosition(document.querySelector(arguments[0])) & 2)";
    boolean tabBackwards = (Boolean) driver.executeScript(precedesScript, selector);
    for (int pressCount = 0; pressCount < 100 && !hasFocus(selector); pressCount++) {
      Actions keys = new Actions(driver);
      (tabBackwards
              ? keys.keyDown(Keys.SHIFT).sendKeys(Keys.TAB).keyUp(Keys.SHIFT)
              : keys.sendKeys(Keys.TAB))
          .perform();
    }
    assertThat(hasFocus(selector)).as("Tab reaches " + selector).isTrue();
  }

  String getText(String selector) {
    WebElement element = queryVisibleElement(selector);
    try {
      return element == null ? "" : element.getText().replaceAll("\\s+", " ");
    } catch (StaleElementReferenceException rerendered) {
      return getText(selector);
    }
  }

  void awaitText(String selector, String text) {
    waitUntil(selector + " to contain " + text, () -> getText(selector).contains(text));
  }

  Path awaitDownload(String name) {
    waitUntil(name, () -> Files.exists(downloadDirectory.resolve(name)));
    return downloadDirectory.resolve(name);
  }

  void waitUntil(String description, BooleanSupplier condition) {
    pollUntil(condition, () -> description + " in: " + getText("body") + drainConsoleErrors());
  }

  static void pollUntil(BooleanSupplier condition, Supplier<String> description) {
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() > deadline) {
        throw new AssertionError("Timed out waiting for " + description.get());
      }
      try {
        Thread.sleep(200);
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }
  }

  /** Returns and clears the console's script errors and blocked or failed requests. */
  List<String> drainConsoleErrors() {
    return driver.manage().logs().get("browser").getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  /**
   * Checks that the page has no horizontal overflow at either viewport width, and that every
   * control has an accessible name.
   */
  void checkLayoutAndLabels(String stateName) throws IOException {
    String screenshotDirectory = System.getProperty("keymix.screenshots");
    for (int width : new int[] {NARROW_WIDTH, LAPTOP_WIDTH}) {
      resizeViewport(width, VIEWPORT_HEIGHT);
      assertThat(evaluateLong("document.documentElement.scrollWidth"))
          .as(stateName)
          .isLessThanOrEqualTo(width);
      if (screenshotDirectory != null) {
        long height = evaluateLong("document.documentElement.scrollHeight");
        Map<String, Object> clip =
            Map.of("x", 0, "y", 0, "width", width, "height", height, "scale", 1);
        Object png =
            driver
                .executeCdpCommand(
                    "Page.captureScreenshot", Map.of("clip", clip, "captureBeyondViewport", true))
                .get("data");
        Files.write(
            Files.createDirectories(Path.of(screenshotDirectory))
                .resolve(stateName + "-" + width + ".png"),
            Base64.getDecoder().decode((String) png));
      }
    }
    assertThat(
            evaluateLong(
                "[...document.querySelectorAll('input, select, textarea, button, progress')]"
                    + ".filter(c => c.checkVisibility() && !c.labels.length && !c.ariaLabel"
                    + " && !(c.matches('button') && c.textContent)).length"))
        .as("controls without a name")
        .isZero();
  }

  private WebElement queryVisibleElement(String selector) {
    return (WebElement)
        driver.executeScript(
            "return [...document.querySelectorAll(arguments[0])].find(e => e.checkVisibility())",
            selector);
  }

  private long evaluateLong(String expression) {
    return (Long) driver.executeScript("return " + expression);
  }

  private void resizeViewport(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  @Override
  public void close() {
    driver.quit();
  }
}
