"""`Campaign` is public at this path too."""

from craftwise.api.campaign import Campaign as Campaign
