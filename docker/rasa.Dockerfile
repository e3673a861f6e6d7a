FROM python:3.10.14-slim-bookworm

COPY scripts/rasa/requirements.txt /tmp/
RUN pip install --no-cache-dir --no-deps --requirement /tmp/requirements.txt
RUN useradd --uid 1000 --create-home rasa && install -d -o rasa /app

ENV RASA_TELEMETRY_ENABLED=false SQLALCHEMY_SILENCE_UBER_WARNING=1 TF_CPP_MIN_LOG_LEVEL=3
USER 1000
WORKDIR /app
COPY --chown=1000 bot/rasa .
RUN ["rasa", "train", "core"]

ENTRYPOINT ["rasa"]
