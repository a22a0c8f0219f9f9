// Says so if the browser lacks what the pages need. It uses nothing recent, so that any browser can run it.
document.addEventListener("DOMContentLoaded", function () {
  var able =
    window.CSS &&
    CSS.highlights &&
    CSS.supports("color", "light-dark(red, red)") &&
    CSS.supports("selector(:dir(rtl))") &&
    window.Intl &&
    Intl.Segmenter &&
    document.body.checkVisibility &&
    "unicodeSets" in RegExp.prototype;
  document.getElementById("old-browser").hidden = Boolean(able);
});
