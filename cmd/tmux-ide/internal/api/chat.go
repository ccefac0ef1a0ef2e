package api

import (
	"cmp"
	"context"
	"net/http"

	"tmux-ide/cmd/tmux-ide/internal/chat"
)

type providerList struct {
	Providers []chat.Availability `json:"providers"`
}

type threadList struct {
	Threads []chat.Thread `json:"threads"`
}

type providerChoice struct {
	Provider chat.Provider `json:"provider,omitempty" enum:"claude,codex"`
}

type threadFields struct {
	Title    string        `json:"title,omitempty" pattern:"\\S"`
	Provider chat.Provider `json:"provider,omitempty" enum:"claude,codex"`
}

type changedThread struct {
	OK
	Thread chat.Thread `json:"thread"`
}

type oneThread struct {
	Thread   chat.Thread    `json:"thread"`
	Messages []chat.Message `json:"messages"`
}

type question struct {
	Text string `json:"text"`
}

type asked struct {
	OK
	Thread   chat.Thread    `json:"thread"`
	Messages []chat.Message `json:"messages" doc:"The question, and its reply as it begins"`
}

func (s *Server) chatRoutes() {
	projectRoute(s, "GET /chat/providers", "List who can answer in a chat", func(ctx context.Context, p *project, _ *InProject) (providerList, error) {
		return providerList{chat.Providers(ctx, p.Root())}, nil
	})
	projectRoute(s, "GET /chat/threads", "List the chats, the latest first", func(_ context.Context, p *project, _ *InProject) (threadList, error) {
		return threadList{chat.Threads(p.Root())}, nil
	})
	projectRoute(s, "POST /chat/threads 201", "Start a chat", func(ctx context.Context, p *project, in *posted[*providerChoice]) (changedThread, error) {
		if err := p.writable(); err != nil {
			return changedThread{}, err
		}
		thread, err := chat.Create(ctx, p.Root(), cmp.Or(in.Body, &providerChoice{}).Provider)
		return changedThread{ok, thread}, err
	})
	projectRoute(s, "GET /chat/threads/{id}", "Show a chat", func(_ context.Context, p *project, in *WithID) (oneThread, error) {
		thread, messages, err := s.chat.Read(p.Root(), in.ID)
		return oneThread{thread, messages}, err
	})
	projectRoute(s, "POST /chat/threads/{id}", "Rename a chat, or change its provider", func(_ context.Context, p *project, in *postedTo[threadFields]) (changedThread, error) {
		thread, err := s.chat.Change(p.Root(), in.ID, in.Body.Title, in.Body.Provider)
		return changedThread{ok, thread}, err
	})
	projectRoute(s, "DELETE /chat/threads/{id}", "Remove a chat", func(_ context.Context, p *project, in *WithID) (deleted, error) {
		return deleted{ok, in.ID}, s.chat.Delete(p.Root(), in.ID)
	})
	projectRoute(s, "POST /chat/threads/{id}/messages 201", "Ask, and start the reply", func(_ context.Context, p *project, in *postedTo[question]) (asked, error) {
		thread, messages, err := s.chat.Send(p.Root(), in.ID, in.Body.Text)
		return asked{ok, thread, messages}, err
	})
	projectRoute(s, "POST /chat/threads/{id}/cancel", "End the reply that is being written", func(_ context.Context, p *project, in *WithID) (changedThread, error) {
		thread, err := s.chat.Cancel(p.Root(), in.ID)
		return changedThread{ok, thread}, err
	})
	s.projectStream("/chat/threads/{id}/stream", "Follow a chat's last reply to its end", s.followChat)
}

func (s *Server) followChat(w http.ResponseWriter, r *http.Request, p *project) {
	messages, err := s.chat.Follow(r.Context(), p.Root(), r.PathValue("id"))
	if err != nil {
		fail(w, err)
		return
	}
	write := startStream(w)
	for message := range messages {
		if !write(newEvent("message", message).frame()) {
			return
		}
	}
	if r.Context().Err() == nil {
		write(newEvent("idle", struct{}{}).frame())
	}
}
