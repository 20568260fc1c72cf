"""The one way in. The command, the page and `craftwise.*` all ask and act through these modules."""
