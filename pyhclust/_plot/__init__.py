"""Pictures of trees. Only `canvas` imports Matplotlib, and it is imported when a picture is due."""
