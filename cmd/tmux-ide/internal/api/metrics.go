package api

import (
	"time"

	"tmux-ide/observe/metrics"
	"tmux-ide/schema"
)

type agentMetrics struct {
	Agents []metrics.Agent `json:"agents"`
}

type taskMetrics struct {
	Tasks []metrics.Task `json:"tasks"`
}

type timeline struct {
	Timeline []metrics.Sample `json:"timeline"`
}

type history struct {
	History []schema.MissionRecord `json:"history"`
}

func (f files) metrics() *metrics.Metrics {
	return metrics.Read(f.store, f.board, f.config, time.Now())
}

func (s *Server) metricRoutes() {
	s.plainRoute("/metrics", "Measure every project, for Prometheus", "text/plain", s.servePrometheus)
	reading(s, "/metrics", "Sum up time, retries and tokens", func(f files) (metrics.Summary, error) { return f.metrics().Summary(), nil })
	reading(s, "/metrics/agents", "Measure each agent", func(f files) (agentMetrics, error) { return agentMetrics{f.metrics().Agents()}, nil })
	reading(s, "/metrics/tasks", "Measure each task", func(f files) (taskMetrics, error) { return taskMetrics{f.metrics().Tasks()}, nil })
	reading(s, "/metrics/timeline", "Show finished tasks and busy agents over time", func(f files) (timeline, error) {
		return timeline{f.metrics().Timeline(time.Time{}, metrics.MaxSamples)}, nil
	})
	reading(s, "/metrics/history", "List the finished missions", func(f files) (history, error) {
		records, _ := f.store.History() // lines that are bad are left out
		return history{orEmpty(records)}, nil
	})
}
