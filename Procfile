web: toolforge/launch gunicorn bot.review.wsgi:app --bind "${BIND_ADDRESS:-0.0.0.0}:$PORT" --workers 2 --threads 2 --graceful-timeout 10 --no-control-socket
install-model: toolforge/install-model
check-setup: toolforge/launch bot doctor
read-borders: toolforge/launch bot run --max-time 72000 $READ_SCOPE
watch-edits: toolforge/launch bot watch --max-time 14000
back-up: toolforge/launch bot backup
apply-edits: toolforge/launch bot apply --write --max-time 3000
